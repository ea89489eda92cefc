/** The provider's file system, paths and channels. The JDK finds its two services through {@code ServiceLoader}. */
@NullMarked
package io.hintio.provider.internal;

import org.jspecify.annotations.NullMarked;
