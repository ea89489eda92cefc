/** What every pluggable component, driver or file system, has in common. */
@NullMarked
package io.hintio.core.spi;

import org.jspecify.annotations.NullMarked;
