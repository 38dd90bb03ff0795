mod damage;
mod finding;
mod limits;
mod support;
mod values;
