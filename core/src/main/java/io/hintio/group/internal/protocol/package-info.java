/** The bytes on a connection between two ranks: a handshake, and then frames. */
@NullMarked
package io.hintio.group.internal.protocol;

import org.jspecify.annotations.NullMarked;
