#include "checks/checks.hpp"

namespace cldoctor {
namespace {

void check_firmware(Inquiry& in) {
    for (const GpuView* gpu : in.suspects()) {
        const std::optional<Obstacle> obstacle = in.survey.probed() ? firmware_obstacle(in, *gpu) : std::nullopt;
        if (!obstacle) continue;
        in.blame(*gpu, {.id = FindingId::firmware_missing,
                        .subject = gpu->facts->id,
                        .summary = say("The kernel has given up on the {gpu}. {reason}",
                                       {{"gpu", gpu->name}, {"reason", obstacle->reason}}),
                        .evidence = obstacle->evidence,
                        .fix = obstacle->fix});
    }
}

}  // namespace

Check firmware_check() {
    return {.run = check_firmware,
            .question = say("Has the kernel given a GPU up for lack of firmware?"),
            .depth = Depth::list,
            .needs = {Section::gpus},
            .needs_of_text = any_text};
}

}  // namespace cldoctor
