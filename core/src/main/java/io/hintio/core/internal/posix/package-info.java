/** Conversions between the values of POSIX and those of the JDK. */
@NullMarked
package io.hintio.core.internal.posix;

import org.jspecify.annotations.NullMarked;
