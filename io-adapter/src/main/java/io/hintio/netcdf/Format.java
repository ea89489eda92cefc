package io.hintio.netcdf;

/** A version of netCDF's classic format. */
public enum Format {
    /** The first, which netCDF's tools call {@code classic}. Every variable must start within 2 GiB. */
    CDF1(1, Integer.BYTES, Integer.BYTES),
    /** {@code 64-bit offset}. A variable, or one record of it, must be smaller than 4 GiB unless it is the last. */
    CDF2(2, Integer.BYTES, Long.BYTES),
    /** {@code cdf5}. It has no such limits, and adds the unsigned and the 64-bit integers. */
    CDF5(5, Long.BYTES, Long.BYTES);

    final int version;

    /** The size of the header's counts and lengths. */
    final int countBytes;

    final int offsetBytes;

    Format(int version, int countBytes, int offsetBytes) {
        this.version = version;
        this.countBytes = countBytes;
        this.offsetBytes = offsetBytes;
    }

    long maxCount() {
        return countBytes == Long.BYTES ? Long.MAX_VALUE : Integer.MAX_VALUE;
    }

    long maxOffset() {
        return offsetBytes == Long.BYTES ? Long.MAX_VALUE : Integer.MAX_VALUE;
    }

    /** The most bytes in a variable that is not the last. */
    long maxVariableBytes() {
        return this == CDF2 ? (1L << Integer.SIZE) - 4 : maxCount() - 3;
    }

    /** The name that the specification uses, such as {@code CDF-5}. */
    @Override
    public String toString() {
        return "CDF-" + version;
    }
}
