/** The ranks that share a file: one, several in this JVM, an MPI job, or processes that are connected over TCP. */
@NullMarked
package io.hintio.group;

import org.jspecify.annotations.NullMarked;
