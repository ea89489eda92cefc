/** Files on a node's own drive, and their copies on a partner's. */
@NullMarked
package io.hintio.internal.partner;

import org.jspecify.annotations.NullMarked;
