package io.hintio.internal.route;

import io.hintio.core.Hints;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.site.Site;
import reactor.core.publisher.Mono;

/** The way in for every call that names a file. */
public final class Router {
    private final Opener opener;

    public Router(Site site) {
        this.opener = new Opener(site);
    }

    public Mono<Session> open(OpenCall call) {
        call.checkModes();
        return opener.open(call);
    }

    public Mono<Hints> explain(OpenCall call) {
        return opener.explain(call);
    }

    public Mono<Void> delete(OpenCall call) {
        return opener.delete(call);
    }
}
