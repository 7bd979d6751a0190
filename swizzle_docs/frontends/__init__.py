"""Each front end reads one kind of program, and yields a KernelTrace."""
