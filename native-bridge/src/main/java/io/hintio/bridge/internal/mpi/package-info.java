/** The transport of an MPI group: the site's own MPI library, called through JNA on one thread. */
@NullMarked
package io.hintio.bridge.internal.mpi;

import org.jspecify.annotations.NullMarked;
