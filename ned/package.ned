package sattcp;

@namespace(sattcp);
@license(LGPL);
