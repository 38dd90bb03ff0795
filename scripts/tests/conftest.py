import json

import boto3
import pytest
from moto.server import ThreadedMotoServer


class Bucket:
    """One that anybody may read."""

    def __init__(self, endpoint, name):
        self.name = name
        self.s3 = boto3.client(
            "s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="a", aws_secret_access_key="b"
        )
        self.s3.create_bucket(Bucket=name)
        rule = {"Effect": "Allow", "Principal": "*", "Action": "s3:*", "Resource": f"arn:aws:s3:::{name}/*"}
        self.s3.put_bucket_policy(Bucket=name, Policy=json.dumps({"Statement": [rule]}))
        login = {"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "hunter2"}
        self.variables = {"S3_ENDPOINT": endpoint, "S3_BUCKET": name, **login}

    def keys(self):
        return {item["Key"] for item in self.s3.list_objects_v2(Bucket=self.name).get("Contents", [])}

    def get(self, key):
        return self.s3.get_object(Bucket=self.name, Key=key)


@pytest.fixture(scope="session")
def s3_endpoint():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture
def bucket(s3_endpoint, tmp_path):
    return Bucket(s3_endpoint, tmp_path.name.replace("_", "-"))
