/** The built-in file systems, and finding the one that a path is on. */
@NullMarked
package io.hintio.internal.fs;

import org.jspecify.annotations.NullMarked;
