"""A better layout for a shared array, as a change to the source. A patch must never change what a program does.

So nothing is patched unless it is known to be safe:

mentions     follows every mention of the array, and accepts only a short list of forms
ownership    checks the text: that no other code, and no other build, depends on what would change
builds       runs the kernel for each launch and instantiation in the file, under each branch of its #if lines
safety       adds what those runs have learned
padding      writes a padding, which needs every subscript to stay in its row
swizzle      writes an XOR of the flat offset, which is a bijection of the array whatever the subscripts are
search       asks the solver, and analyses each patch again before it is offered
advice       names the layout that would work, where no patch is safe
"""
