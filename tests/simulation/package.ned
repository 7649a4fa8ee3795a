package sattcptest;
