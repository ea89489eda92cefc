/** The way from a name to an open file, for one rank or a group, and back to a closed one. */
@NullMarked
package io.hintio.internal.open;

import org.jspecify.annotations.NullMarked;
