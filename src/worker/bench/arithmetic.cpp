// Peak arithmetic with kernels/bench_arithmetic.cl.
#include <array>
#include <bit>
#include <numeric>

#include "base/embedded.hpp"
#include "base/languages.hpp"
#include "worker/bench/bench.hpp"
#include "worker/cl/difference.hpp"
#include "worker/cl/stopwatch.hpp"

namespace cldoctor {
namespace {

struct NumberType {
    const char* figure;
    const char* scalar;
    const char* extension;
    cl_device_info native_width;
    cl_uint most_rounds;  // Half precision counts exactly only to 2048.

    cl_uint mask = 0;  // Of an integer type.

    bool is_integer() const { return mask != 0; }
    bool is_narrow() const { return is_integer() && mask != ~0U; }
};

struct Layout {
    unsigned lanes;
    unsigned chains;
    bool operator==(const Layout&) const = default;
    std::string name() const { return filled("lanes{lanes}_chains{chains}", {{"lanes", lanes}, {"chains", chains}}); }
};

constexpr unsigned steps_per_round = 64;
constexpr std::size_t distinct_starts = 64;
constexpr std::size_t most_items = std::size_t{1} << 20;
constexpr std::array<cl_int, 4> real_terms_twice{-4, 4, -1, 4};
constexpr std::array<cl_int, 4> integer_terms_twice{2 * 0x7491, 0, 2 * 0x3593, 0};  // Times a ushort, they fit an int.

/// One lane's eight integers after the kernel's rounds.
std::array<cl_uint, 8> integers_after(const NumberType& type, cl_uint start, unsigned chains, cl_uint rounds) {
    std::array<cl_uint, 8> x{};
    std::iota(x.begin(), x.end(), start);
    for (std::size_t step = 0; step < std::size_t{rounds} * steps_per_round; ++step) {
        const cl_uint factor = integer_terms_twice[step % 2 * 2] / 2;
        for (unsigned chain = 0; chain < chains; ++chain) {
            const cl_uint next = x[(chain + 1) & (chains - 1)];
            x[chain] = type.is_narrow() ? next * factor + x[chain] : x[chain] * factor + next;
        }
    }
    return x;
}

/// For each start, the sum of a lane's eight values after the kernel's rounds.
std::array<cl_uint, distinct_starts> lane_results(const NumberType& type, unsigned chains, cl_uint rounds) {
    // The integers' steps are linear, so two starts give all. For the reals, two steps are (x * -2 + 2) * -0.5 + 2,
    // which is x + 1.
    const auto zero = integers_after(type, 0, chains, type.is_integer() ? rounds : 0);
    const auto one = integers_after(type, 1, chains, type.is_integer() ? rounds : 0);
    std::array<cl_uint, distinct_starts> sums{};
    for (cl_uint start = 0; start < distinct_starts; ++start) {
        sums[start] = type.is_integer() ? 0 : chains * rounds * steps_per_round / 2;
        for (std::size_t at = 0; at < zero.size(); ++at)
            sums[start] += (zero[at] + start * (one[at] - zero[at])) & (type.is_integer() ? type.mask : ~0U);
    }
    return sums;
}

class ArithmeticBench {
public:
    ArithmeticBench(const Session& session, Builder& builder, Bench& bench, const NumberType& type,
                    std::shared_ptr<Buffer> results)
        : session_(session), bench_(bench), type_(type), results_(std::move(results)), shapes_(shapes_to_try()) {
        std::string source(embedded("kernels/bench_arithmetic.cl"));
        if (*type_.extension != '\0')
            source.insert(0, filled("#pragma OPENCL EXTENSION {name} : enable\n", {{"name", type_.extension}}));
        for (const Layout& shape : shapes_) {
            source += filled("ARITHMETIC({name}, {width}, {lanes}, CHAINS{chains})\n",
                             {{"name", shape.name()},
                              {"width", shape.lanes == 1 ? "" : std::to_string(shape.lanes)},
                              {"lanes", shape.lanes},
                              {"chains", shape.chains}});
        }
        program_ =
            builder.add(source, std::string("-DSCALAR=") + type_.scalar + (type_.is_integer() ? " -DINTEGER" : "") +
                                    (type_.is_narrow() ? " -DNARROW" : ""));
    }

    void operator()() {
        session_.announce(Stage::build, type_.figure);
        const Program& program = program_.get();
        const std::vector<Kernel> kernels =
            each(shapes_, [&](const Layout& shape) { return Session::kernel(program, shape.name()); });

        const double brief = session_.is_cpu() ? 0.03 : 0.0015;
        Launch best;
        for (std::size_t at = 0; at < shapes_.size(); ++at) {
            for (const std::size_t group : group_sizes(session_, kernels[at], {64, 256})) {
                session_.announce(Stage::run, type_.figure);
                Launch launch{&kernels[at], shapes_[at], group};
                resize(launch, brief);
                check(launch);
                if (launch.rate > best.rate) best = launch;
            }
        }
        const double seconds = session_.is_cpu() ? 0.08 : 0.008;
        resize(best, seconds);
        Figure figure = measure_rate(type_.figure, type_.is_integer() ? "GIOP/s" : "GFLOP/s", best.operations(),
                                     seconds, bench_, [&](std::size_t) { return issue(best); });
        check(best);
        figure.variant = filled("width {lanes}, {chains} chains, groups of {group}",
                                {{"lanes", best.shape.lanes}, {"chains", best.shape.chains}, {"group", best.group}});
        bench_.figures.push_back(figure);
    }

private:
    struct Launch {
        const Kernel* kernel = nullptr;
        Layout shape{};
        std::size_t group = 1;
        std::size_t items = 0;
        cl_uint rounds = 1;
        double rate = 0;

        double operations() const {
            return 2.0 * steps_per_round * rounds * shape.chains * shape.lanes * static_cast<double>(items);
        }
    };

    std::vector<Layout> shapes_to_try() const {
        const unsigned native =
            std::bit_floor(std::clamp(device_value<cl_uint>(session_.device(), type_.native_width), 1U, 16U));
        // Each layout costs a CPU's driver seconds, and for narrow integers only vectors can win there.
        if (session_.is_cpu() && type_.is_narrow()) return {{native, 8}};
        // Four chains fill a GPU's integer units, and eight take its compiler far longer.
        if (!session_.is_cpu() && type_.is_integer()) {
            std::vector<Layout> shapes{{type_.mask == ~0U ? 2U : 1U, 4}};
            if (native > 1) add_once(shapes, {native, 4});
            return shapes;
        }
        std::vector<Layout> shapes{{1, 8}};
        // Doubles need more values in flight: on Hopper, eight reach 95% of the peak and sixteen all of it.
        const unsigned least_lanes = std::string_view(type_.scalar) == "double" ? 4 : 2;
        add_once(shapes, native > 1 ? Layout{native, 8} : Layout{least_lanes, 4});
        // Not for GPUs, whose compilers would take longer over it than all the measuring does.
        if (session_.is_cpu()) add_once(shapes, {std::min(2 * native, 16U), 4});
        return shapes;
    }

    Event issue(const Launch& launch) const {
        const auto& twice = type_.is_integer() ? integer_terms_twice : real_terms_twice;
        return session_.launch(*launch.kernel, covering(launch.items, launch.group), *results_, launch.rounds, twice[0],
                               twice[1], twice[2], twice[3]);
    }

    /// Grows the work from almost nothing, so that no launch is long even on a very slow device.
    void resize(Launch& launch, double seconds) {
        const std::size_t wave =
            launch.group * std::max(1U, device_value<cl_uint>(session_.device(), CL_DEVICE_MAX_COMPUTE_UNITS));
        const std::size_t most_waves = std::max<std::size_t>(1, most_items / wave);
        launch.items = std::min(std::max(launch.items, 4 * wave), most_items);
        for (int turn = 0; turn < 12; ++turn) {
            const auto times = time_commands(
                2, [&](std::size_t) { return issue(launch); }, bench_.device_clock);
            const double taken = std::min(times[0], times[1]);
            launch.rate = launch.operations() / taken;
            // The host's clock also sees the launch's overhead, which the work must dwarf.
            if (turn == 0 && !bench_.device_clock && launch.rounds == 1)
                seconds = std::clamp(10 * taken, seconds, 0.25);
            if (taken > 0.6 * seconds || (launch.rounds == type_.most_rounds && launch.items / wave >= most_waves))
                return;
            // First enough groups to fill the device many times over, then longer ones, then more of them.
            const double work = launch.rounds * static_cast<double>(launch.items) / static_cast<double>(wave) *
                                std::min(seconds / taken, 32.0);
            launch.rounds =
                static_cast<cl_uint>(std::clamp<double>(work / (session_.is_cpu() ? 16 : 256), 1, type_.most_rounds));
            launch.items = std::min(
                most_items, wave * std::clamp<std::size_t>(static_cast<std::size_t>(work / launch.rounds) / 4 * 4, 4,
                                                           std::max<std::size_t>(most_waves, 4)));
        }
    }

    /// Runs once more onto poison, and compares every work-item's result.
    void check(const Launch& launch) const {
        const auto lanes = lane_results(type_, launch.shape.chains, launch.rounds);
        std::vector<cl_uint> expected(launch.items);
        const std::vector<cl_uint> poison(launch.items, ~0U);
        session_.write(*results_, 0, poison.size() * sizeof(cl_uint), poison.data());
        for (std::size_t item = 0; item < expected.size(); ++item) {
            if (item >= distinct_starts) expected[item] = expected[item - distinct_starts];
            for (unsigned lane = 0; item < distinct_starts && lane < launch.shape.lanes; ++lane)
                expected[item] += lanes[(item + lane) % distinct_starts];
        }
        Session::finish(issue(launch));
        insist(difference(session_, expected, *results_), std::string(type_.figure) + " " + launch.shape.name());
    }

    const Session& session_;
    Bench& bench_;
    NumberType type_;
    std::shared_ptr<Buffer> results_;
    std::vector<Layout> shapes_;
    std::shared_future<Program> program_;
};

}  // namespace

std::vector<BenchPart> arithmetic_parts(const Session& session, Builder& builder, Bench& bench) {
    const std::array<NumberType, 6> types{{{"fp32", "float", "", CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 512},
                                           {"fp64", "double", "cl_khr_fp64", CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 256},
                                           {"fp16", "half", "cl_khr_fp16", CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, 28},
                                           {"int32", "uint", "", CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, 256, ~0U},
                                           {"int16", "ushort", "", CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, 256, 0xFFFF},
                                           {"int8", "uchar", "", CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, 256, 0xFF}}};
    const auto results = std::make_shared<Buffer>(session.allocate(most_items * sizeof(cl_uint)));
    std::vector<BenchPart> parts;
    for (const NumberType& type : types) {
        if (*type.extension == '\0' || has_extension(session.device(), type.extension))
            parts.emplace_back(ArithmeticBench(session, builder, bench, type, results));
        else
            bench.skipped[type.figure] = std::string_view(type.scalar) == "half"
                                             ? translatable("the device does not offer cl_khr_fp16")
                                             : translatable("the device does not offer cl_khr_fp64");
    }
    return parts;
}

}  // namespace cldoctor
