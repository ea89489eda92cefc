/** The arithmetic behind a view. It depends on no other package. */
@NullMarked
package io.hintio.core.internal.layout;

import org.jspecify.annotations.NullMarked;
