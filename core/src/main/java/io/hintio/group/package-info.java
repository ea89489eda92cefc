/** The ranks that share a file: one, several in this JVM, or an MPI job. */
@NullMarked
package io.hintio.group;

import org.jspecify.annotations.NullMarked;
