// Seeded property tests of the redaction step.
#include <gtest/gtest.h>

#include <random>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "knowledge/knowledge.hpp"
#include "report/redactor.hpp"

namespace cldoctor::test {
namespace {

class PrivateValues {
public:
    explicit PrivateValues(unsigned seed) : random_(seed) {}

    std::string pick(const Strings& choices) { return choices[random_() % choices.size()]; }

    /// In the shape, x is a hexadecimal digit, 9 a decimal one, and L a letter that is no hexadecimal digit.
    std::string like(const Strings& shapes) {
        std::string text = pick(shapes);
        for (char& byte : text) {
            const std::string_view from = byte == 'x'   ? "0123456789abcdef"
                                          : byte == '9' ? "0123456789"
                                          : byte == 'L' ? "ghjkqvwz"
                                                        : "";
            if (!from.empty()) byte = from[random_() % from.size()];
        }
        return text;
    }

    Identity identity() {
        const std::string user = like({"LLLLL", "LLLL99", "L.LLLLL", "LLL-LLL", "LLL_LLL", "LLLL\u00e9", "20999999"});
        return {pick({"/home/", "/var/home/", "/mnt/nfs/staff/", "/u/"}) + user, user,
                like({"LLLLLL", "LLLL-99", "LLLLL.LLL.example", "gpu-99", "xxxxxxxxxxxx", "DESKTOP-LLL99LL"})};
    }

    /// A private value, and a text that holds it.
    std::pair<std::string, std::string> secret(const Identity& own) {
        const auto within = [&](const std::string& value, const Strings& forms) {
            return std::pair(value, replaced(pick(forms), "%", value));
        };
        switch (random_() % 8) {
        case 0: return within(own.user, {"%", "/tmp/pocl-%/a", "~%", "%@box", "/scratch/%_runs", "/run/media/%/disk"});
        case 1: return within(own.home, {"%", "%/.cache", "-I%/include", "/lib:%/lib"});
        case 2: return within(before(own.host, "."), {"%", "%.local", "root@%", "/var/log/%.log", own.host});
        case 3: return within(like({"LLLLLLL"}), {"/home/%/lib", "%@mail.example"});
        case 4: return within(like({"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"}), {"%", "GPU-%", "MIG-%", "UUID=%"});
        case 5: return within(like({"10.9.19.199", "172.29.9.19"}), {"%", "%:7070", "tcp://%/", "%/24"});
        case 6: return within(like({"xx:xx:xx:xx:xx:xx", "fe80::9xxx:xx", "2001:db8:x:x:x:x:x:9"}), {"%", "[%]"});
        default: return within(like({"1399999999999", "LL99-999L"}), {"Serial Number: %", "serial=%", "S/N %"});
        }
    }

    std::string gap() { return pick({" ", "\n", "\r\n", "\t", ", ", "; ", ") ", " (", "\"", "'", " error: ", ". "}); }

private:
    std::mt19937 random_;
};

Redactor debian_redactor(const Identity& identity) {
    static const std::string vocabulary = Knowledge().vocabulary();
    return redactor_for(identity, {.system = {.distribution = {.id = "debian"}}}, vocabulary);
}

std::string shown(Redactor& redactor, std::string_view text) { return with_tokens_spelled(redactor.hide(text)); }

TEST(Redaction, NoPrivateValueSurvivesAndRevealRestores) {
    for (unsigned seed = 0; seed < 500; ++seed) {
        PrivateValues values(seed);
        const Identity identity = values.identity();
        Redactor redactor = debian_redactor(identity);
        Strings secrets;
        std::string text;
        for (int count = 0; count < 12; ++count) {
            const auto [value, form] = values.secret(identity);
            secrets.push_back(value);
            text += form + values.gap();
        }
        const std::string hidden = redactor.hide(text);
        SCOPED_TRACE(testing::Message() << "seed " << seed << ":\n" << text << "\nbecame\n" << hidden);
        for (const std::string& secret : secrets) ASSERT_FALSE(contains(lower(hidden), lower(secret))) << secret;
        ASSERT_EQ(redactor.reveal(hidden), text);
        ASSERT_EQ(redactor.hide(text), hidden) << "tokens must be stable";
    }
}

TEST(Redaction, CommonNamesGarbleNothing) {
    const Strings texts{"Debian GNU/Linux 12 (bookworm)",
                        "mesa-opencl-icd 22.3.6-1+deb12u1",
                        "/usr/lib/x86_64-linux-gnu/libMesaOpenCL.so.1",
                        "/etc/OpenCL/vendors/mesa.icd",
                        "/opt/rocm/lib/libamdocl64.so",
                        "/dev/dri/renderD128",
                        "/var/lib/flatpak/runtime/mesa/lib",
                        "OpenCL 3.0 PoCL 3.1+debian",
                        "NVIDIA CUDA on 0000:01:00.0, 10de:2484, driver nvidia 535.216.01",
                        "undefined symbol: memcpy@GLIBC_2.14",
                        "std::bad_alloc in version 1.2.0.25"};
    for (const char* user : {"mesa", "nvidia", "pocl", "intel", "user", "a", "admin", "2484", "dev", "opt"}) {
        for (const char* host : {"debian", "cuda", "rocm", "linux", "opencl", "localhost", "x86", "12"}) {
            Redactor redactor = debian_redactor({std::string("/home/") + user, user, host});
            for (const std::string& text : texts) EXPECT_EQ(redactor.hide(text), text) << user << "@" << host;
        }
    }
}

TEST(Redaction, CommonNamesAreHiddenWhereTheyStandAsNames) {
    Redactor redactor = debian_redactor({"/home/mesa", "mesa", "debian"});
    EXPECT_EQ(shown(redactor, "/home/mesa/lib:/scratch/mesa/lib"), "<home>/lib:/scratch/<user>/lib");
    EXPECT_EQ(shown(redactor, "See /tmp/pocl-mesa."), "See /tmp/pocl-<user>.");
    EXPECT_EQ(shown(redactor, "built by mesa@debian"), "built by <address-1>");
    EXPECT_EQ(shown(redactor, "F@H is Folding@home."), "F@H is Folding@home.");
    EXPECT_EQ(shown(redactor, "host=debian"), "host=<host>");
}

TEST(Redaction, SavedTextKeepsTokensAndDataApart) {
    const Strings pieces{"<",      ">",        "\\",        "user",           "-1",
                         "<user>", "<\\home>", "<scratch>", token_of("user"), token_of("uuid", 12)};
    PrivateValues values(1);
    for (int turn = 0; turn < 5000; ++turn) {
        std::string text;
        for (int count = 0; count < 6; ++count) text += values.pick(pieces);
        ASSERT_FALSE(holds_token(to_saved_text(text)));
        ASSERT_EQ(from_saved_text(to_saved_text(text)), text);
    }
}

TEST(Redaction, TheValueOfADefineIsHiddenInEverySpelling) {
    for (const char* text :
         {"-DKEY=hush1", "-D KEY=hush1", "-DKEY='hush1 hush2'", "-DKEY=\"hush1 -hush2\"", "\"-DKEY=hush1 hush2\"",
          "-D 'KEY=hush1 hush2'", "-D\"KEY=hush1 hush2\"", "'-D' 'KEY=hush1'", "-DKEY=\\\"hush1 hush2\\\"",
          "-DKEY=hush1\\ hush2", "-DKEY(a, b)=hush1", "-Wp,-DKEY=hush1", "--options=-DKEY=hush1", "-D\"KEY\"=hush1",
          "--define-macro KEY=hush1", "-DA=1 -DKEY=/home/ann/hush1", "'-DKEY='\\''hush1'\\'''"}) {
        Redactor redactor = debian_redactor({"/home/ann", "ann", "box"});
        const std::string whole = std::string("-I. ") + text + " -cl-std=CL2.0";
        const std::string hidden = redactor.hide(whole);
        EXPECT_FALSE(contains(hidden, "hush")) << hidden;
        EXPECT_TRUE(contains(hidden, "KEY") && hidden.ends_with(" -cl-std=CL2.0")) << hidden;
        EXPECT_EQ(redactor.reveal(hidden), whole);
    }
    Redactor redactor = debian_redactor({"/home/ann", "ann", "box"});
    EXPECT_EQ(shown(redactor, "-DDEBUG -cl-std=CL2.0 PCI-DMA=on"), "-DDEBUG -cl-std=CL2.0 PCI-DMA=on");
}

TEST(Redaction, ALogDoesNotRepeatTheValueOfADefine) {
    Redactor redactor = debian_redactor({"/home/ann", "ann", "box"});
    redactor.learn_defines("-DKEY=sk-live-51Habc -DN=4 -DT=float");
    const auto in_log = [&](const std::string& text) { return with_tokens_spelled(redactor.hiding()(text, "log")); };
    EXPECT_EQ(in_log("a.cl:4: bad key sk-live-51Habc for 'float'"), "a.cl:4: bad key <define-1> for 'float'");
    EXPECT_EQ(in_log("#define N 4\n#define OWN 4"), "#define N <define-2>\n#define OWN 4");
    EXPECT_EQ(in_log("identifier 'sk', suffix 'Habc'"), "identifier '<define-3>', suffix '<define-4>'");
}

TEST(Redaction, ANameDoesNotSplitALongerSecret) {
    Redactor redactor = debian_redactor({"/home/ann", "ann", "gpu-01"});
    EXPECT_EQ(shown(redactor, "GPU-01ab5678-1234-1234-1234-123456789abc"), "GPU-<uuid-1>");
    EXPECT_EQ(shown(redactor, "/home/ann.lee/lib"), "/home/<user-1>/lib");
}

}  // namespace
}  // namespace cldoctor::test
