/** Finds out, with several hosts, what a shared file system can be trusted with. */
@NullMarked
package io.hintio.verify;

import org.jspecify.annotations.NullMarked;
