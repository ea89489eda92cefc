/** Picks one component among those found, in the manner of Open MPI's MCA. */
@NullMarked
package io.hintio.core.internal.select;

import org.jspecify.annotations.NullMarked;
