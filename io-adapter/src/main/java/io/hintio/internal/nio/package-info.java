/** The driver that works wherever Java does. */
@NullMarked
package io.hintio.internal.nio;

import org.jspecify.annotations.NullMarked;
