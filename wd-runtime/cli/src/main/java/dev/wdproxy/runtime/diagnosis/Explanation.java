package dev.wdproxy.runtime.diagnosis;

import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.runtime.generation.IdleChain.Cited;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.explain.Question;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code explain} for a name. The verdicts come from the real router and guards, and the rules explain them.
 *
 * @param owned whether the name leads to any metastore
 * @param writable whether the guards would let it be altered
 */
public record Explanation(
        String name,
        Verdict owned,
        @Nullable String owner,
        @Nullable String ownName,
        Verdict visible,
        Verdict writable,
        Verdict exists,
        List<Cited> rules) {

    /** What is known. */
    public enum Answer {
        YES,
        NO,
        UNKNOWN
    }

    /** An answer and, unless it is yes, the reason. */
    public record Verdict(Answer answer, @Nullable String reason) {
        static final Verdict YES = new Verdict(Answer.YES, null);

        static Verdict no(@Nullable String reason) {
            return new Verdict(Answer.NO, reason);
        }

        static Verdict unknown(TException failure) {
            return new Verdict(Answer.UNKNOWN, failure.getMessage());
        }
    }

    /** True if wd's own verdicts are all known. Whether the object exists may still be unknown. */
    public boolean settled() {
        return Stream.of(owned, visible, writable).noneMatch(verdict -> verdict.answer() == Answer.UNKNOWN);
    }

    public static Explanation of(IdleChain chain, Caller shown, Target asked) {
        Caller caller;
        try {
            caller = chain.generation().pipeline().users().identify(shown);
        } catch (ProxyException e) {
            Verdict no = Verdict.no(e.getMessage());
            return new Explanation(asked.qualifiedName(), no, null, null, no, no, no, List.of());
        }
        Verdict nowhere;
        try {
            Optional<Question.Place> place = chain.owners()
                    .ownerOf(asked.catalog(), asked.database())
                    .flatMap(owner -> chain.naming(owner)
                            .ownName(asked.database())
                            .map(own ->
                                    new Question.Place(owner, new Target(asked.catalog(), own, asked.table(), false))));
            if (place.isPresent()) {
                return at(place.get(), chain, new Question(caller, asked, place));
            }
            nowhere = Verdict.no("the name leads to no metastore");
        } catch (TException e) {
            nowhere = Verdict.unknown(e);
        }
        List<Cited> rules = chain.explain(new Question(caller, asked, Optional.empty()));
        return new Explanation(asked.qualifiedName(), nowhere, null, null, nowhere, nowhere, nowhere, rules);
    }

    private static Explanation at(Question.Place place, IdleChain chain, Question question) {
        AccessProbe trial = new AccessProbe(chain, question.caller(), place.metastore(), place.own());
        Verdict visible = trial.readPassesGuards();
        Verdict exists = trial.exists();
        if (visible.answer() == Answer.YES && exists.answer() == Answer.YES) {
            visible = trial.survivesFilters();
        }
        return new Explanation(
                question.asked().qualifiedName(),
                Verdict.YES,
                place.metastore().name(),
                place.own().qualifiedName(),
                visible,
                trial.writePassesGuards(),
                exists,
                chain.explain(question));
    }
}
