/** The {@code cephfs} driver: CephFS through libcephfs, with no mount. It uses only hintio's public interfaces. */
@NullMarked
package io.hintio.bridge.internal.cephfs;

import org.jspecify.annotations.NullMarked;
