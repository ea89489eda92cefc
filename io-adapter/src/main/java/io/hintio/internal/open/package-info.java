/** A file's life: from a name and a mode to an open file, and on to its close. */
@NullMarked
package io.hintio.internal.open;

import org.jspecify.annotations.NullMarked;
