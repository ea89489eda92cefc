/** Files as Vert.x streams, for {@code pipeTo}. */
@NullMarked
package io.hintio.vertx;

import org.jspecify.annotations.NullMarked;
