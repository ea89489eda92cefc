/** netCDF's classic formats, written and read by the ranks of a group together. Start at {@link io.hintio.netcdf.NetCdf}. */
@NullMarked
package io.hintio.netcdf;

import org.jspecify.annotations.NullMarked;
