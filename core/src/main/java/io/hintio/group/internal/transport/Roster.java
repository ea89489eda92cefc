package io.hintio.group.internal.transport;

import java.net.InetSocketAddress;
import java.util.List;
import javax.crypto.SecretKey;

/**
 * What a rank has learnt by meeting the others.
 *
 * @param rank this rank
 * @param addresses where each rank listens, by rank
 * @param secret known to the ranks of this job alone
 */
public record Roster(int rank, List<InetSocketAddress> addresses, SecretKey secret) {
    /** The algorithm with which a rank proves that it knows the secret. */
    public static final String MAC = "HmacSHA256";

    public int size() {
        return addresses.size();
    }
}
