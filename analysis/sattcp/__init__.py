"""TCP over satellite links: runs the OMNeT++ studies and analyses their results."""
