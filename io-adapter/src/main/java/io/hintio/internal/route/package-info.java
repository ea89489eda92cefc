/** Sends each name to the code that serves it. */
@NullMarked
package io.hintio.internal.route;

import org.jspecify.annotations.NullMarked;
