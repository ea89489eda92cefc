package io.hintio.netcdf;

import io.hintio.group.internal.Codec;
import io.hintio.internal.array.Tally;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What some ranks are about to write in one call.
 *
 * @param transfers the most collective transfers that any of them needs
 * @param records the records that the file must have afterwards
 * @param variables by each variable's number
 */
record Claims(long transfers, long records, SortedMap<Integer, Claim> variables) {
    static final Codec<Claims> CODEC = Codec.of(
            (out, claims) -> {
                out.writeLong(claims.transfers).writeLong(claims.records).writeInt(claims.variables.size());
                claims.variables.forEach((id, claim) -> {
                    out.writeInt(id).writeLong(claim.firstSlab).writeLong(claim.endSlab);
                    Tally.CODEC.write(out, claim.tally);
                });
            },
            in -> {
                Claims claims = new Claims(in.readLong(), in.readLong(), new TreeMap<>());
                for (int left = in.readCount(Integer.BYTES); left > 0; left--) {
                    claims.variables.put(in.readInt(), new Claim(in.readLong(), in.readLong(), Tally.CODEC.read(in)));
                }
                return claims;
            });

    /** The slabs of one variable that were named, and the tally of the parts. */
    record Claim(long firstSlab, long endSlab, Tally tally) {
        Claim plus(Claim other) {
            return new Claim(
                    Math.min(firstSlab, other.firstSlab), Math.max(endSlab, other.endSlab), tally.plus(other.tally));
        }
    }

    Claims plus(Claims other) {
        SortedMap<Integer, Claim> both = new TreeMap<>(variables);
        for (Map.Entry<Integer, Claim> entry : other.variables.entrySet()) {
            both.merge(entry.getKey(), entry.getValue(), Claim::plus);
        }
        return new Claims(Math.max(transfers, other.transfers), Math.max(records, other.records), both);
    }
}
