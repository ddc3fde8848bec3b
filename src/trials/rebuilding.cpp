#include "trials/rebuilding.hpp"

namespace cldoctor {
namespace {

bool changes_the_language(const std::string& flag) {
    return matches(
        flag, {"-cl-std=*", "-cl-single-precision-constant", "-Werror", "-create-library", "-enable-link-options"});
}

Strings not_among(Strings names, const Strings& others) {
    std::erase_if(names, [&](const std::string& name) { return has(others, name); });
    return names;
}

class Rebuilder {
public:
    Rebuilder(Inquiry& in, const FailedBuild& build) : in_(in), build_(build) {}

    std::optional<BuildTrials> run() {
        trials_.own = on(&build_.device, {});
        if (trials_.own.result == Rebuild::Result::unknown) return std::nullopt;
        if (trials_.own.builds()) return trials_;
        try_other_drivers();
        try_options();
        try_standards();
        if (is_waiting_) return std::nullopt;
        try_own_macros();
        try_functions();
        return is_waiting_ ? std::nullopt : std::optional(trials_);
    }

private:
    Rebuild on(const DeviceView* device, ReplayRequest request) {
        using enum Rebuild::Result;
        request.build = build_.recorded.number;
        const Replayed replayed = device != nullptr ? replay_on(in_, *device, request) : replay_simulated(in_, request);
        is_waiting_ = is_waiting_ || replayed.outcome == nullptr;
        Rebuild rebuild{unknown, device != nullptr ? device->platform : "Oclgrind", device, replayed.outcome};
        if (replayed.replay == nullptr) return rebuild;
        rebuild.replay = *replayed.replay;
        const ChildExit& fate = replayed.outcome->fate;
        if (rebuild.replay.error)
            rebuild.result = rebuild.replay.error == 0 ? builds : fails;
        else if (fate.died() && fate.step.detail == recorded_build_step)
            rebuild.result = fate.ending == Ending::hung ? hangs : dies;
        return rebuild;
    }

    bool builds_with(const ReplayRequest& request) { return on(&build_.device, request).builds(); }

    /// Another driver need not know this one's options, nor read quotes as it does.
    ReplayRequest request_for_others() const {
        ReplayRequest request{.without = build_.recorded.flags,
                              .plainly = trials_.own.replay.source.spelling != Spelling::plain};
        std::erase_if(request.without,
                      [](const std::string& flag) { return is_harmless_flag(flag) || changes_the_language(flag); });
        return request;
    }

    void try_other_drivers() {
        if (!build_.recorded.is_portable) return;
        std::vector<const DeviceView*> devices;
        Strings platforms{build_.device.platform};
        for (const DeviceView& device : in_.survey.devices) {
            if (!device.chosen || device.proof() == Proof::failed || has(platforms, device.platform)) continue;
            platforms.push_back(device.platform);
            devices.push_back(&device);
        }
        if (can_simulate(in_) && !has(platforms, "Oclgrind")) devices.push_back(nullptr);
        for (const DeviceView* device : devices) {
            const Rebuild other = on(device, request_for_others());
            if (other.builds() || other.result == Rebuild::Result::fails) trials_.others.push_back(other);
        }
    }

    void try_options() {
        const Strings flags = not_among(build_.recorded.flags, {"-create-library"});
        if (trials_.own.replay.source.spelling != Spelling::plain)
            trials_.builds_plainly = builds_with({.plainly = true});
        for (const std::string& flag : flags) {
            if (builds_with({.without = {flag}})) trials_.cure.push_back(flag);
        }
        if (is_waiting_ || !trials_.cure.empty() || flags.size() < 2 || !builds_with({.without = flags})) return;
        // Each that can come back without harm is no part of the cure.
        trials_.needs_whole_cure = true;
        trials_.cure = flags;
        for (const std::string& flag : flags) {
            if (builds_with({.without = not_among(flags, {flag})})) std::erase(trials_.cure, flag);
        }
        if (is_waiting_ || !builds_with({.without = trials_.cure})) trials_.cure = flags;
    }

    void try_standards() {
        const Feature* feature = trials_.own.is_fatal() ? nullptr : feature_in(in_, build_.log);
        if (feature == nullptr) return;
        // A compiler that claims the feature and has found nothing wrong in the source has no excuse.
        const bool is_claimed = any(split(feature->needs, " ,"), [&](const std::string& word) {
            return has(build_.device.facts->extensions, word);
        });
        if (is_claimed && trials_.own.replay.source.line == 0) return;
        trials_.feature = feature;
        for (const char* standard : {"-cl-std=CL3.0", "-cl-std=CL2.0"}) {
            if (builds_with({.variant = {standard}})) trials_.standard = standard;
        }
    }

    void try_own_macros() {
        const Rebuild* other = trials_.success();
        if (other == nullptr) return;
        const SourceTraits& own = trials_.own.replay.source;
        ReplayRequest request = request_for_others();
        request.variant = {.defined = not_among(own.macros, other->replay.source.macros),
                           .undefined = not_among(other->replay.source.macros, own.macros)};
        Strings differing = request.variant.defined;
        append(differing, request.variant.undefined);
        if (differing.empty()) return;
        const Rebuild again = on(other->device, request);
        if (again.builds()) return;
        trials_.differing_macros = differing;
        const std::uint64_t line = again.replay.source.line;
        trials_.is_rejected_under_them = own.line > 0 && (own.is_special ? line == own.line : line > 0);
    }

    void try_functions() {
        const bool has_a_bad_line = trials_.own.replay.source.line > 0 && trials_.fails_everywhere();
        if (has_a_bad_line || trials_.builds_plainly || trials_.feature != nullptr || !build_.recorded.is_portable)
            return;
        const Rebuild probe =
            on(&build_.device, {.kind = ReplayKind::probe, .variant = {.is_fatal = trials_.own.is_fatal()}});
        trials_.functions = probe.replay.functions;
        if (probe.outcome == nullptr || !trials_.own.is_fatal()) return;
        const ChildExit& fate = probe.outcome->fate;
        if (fate.died() && fate.step.stage == Stage::build && !fate.step.detail.empty())
            add_once(trials_.functions, fate.step.detail);
    }

    Inquiry& in_;
    const FailedBuild& build_;
    BuildTrials trials_;
    bool is_waiting_ = false;
};

}  // namespace

const Rebuild* BuildTrials::success() const {
    return differing_macros.empty() ? first(others, &Rebuild::builds) : nullptr;
}

std::vector<const Rebuild*> BuildTrials::witnesses() const {
    const SourceTraits& ours = own.replay.source;
    return those(others, [&](const Rebuild& other) {
        const SourceTraits& theirs = other.replay.source;
        const bool agrees = ours.line > 0 && theirs.line == ours.line;
        return !other.builds() && theirs.lacks.empty() &&
               (agrees || (!ours.is_special && ours.macros == theirs.macros));
    });
}

std::optional<BuildTrials> try_build_again(Inquiry& in, const FailedBuild& build) { return Rebuilder(in, build).run(); }

const Feature* feature_in(const Inquiry& in, const std::string& log) {
    const Strings lines = split(log, "\n");
    const std::string* line = first(lines, [](const std::string& text) {
        return matches(lower(text), {"*error*", "ptxas fatal*"});
    });
    return line != nullptr ? in.knowledge.feature_in(*line) : nullptr;
}

bool is_harmless_flag(const std::string& flag) {
    return matches(flag, {"-w", "-cl-opt-disable", "-cl-mad-enable", "-cl-no-signed-zeros", "-cl-denorms-are-zero",
                          "-cl-unsafe-math-optimizations", "-cl-finite-math-only", "-cl-fast-relaxed-math",
                          "-cl-kernel-arg-info"});
}

}  // namespace cldoctor
