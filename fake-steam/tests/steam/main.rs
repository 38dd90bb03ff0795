mod binary;
mod cli;
mod faults;
mod harness;
mod http;
mod recordings;
mod safety;
