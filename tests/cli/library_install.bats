# The C library and the Python package work away from the checkout, however they are installed.

load helpers

GUIDE=$SOURCE_DIR/docs/guides/using-python-and-c.md
BUILD=${FLIPSIM%/*}
PYTHON=$(sed -n 's/^Python3_EXECUTABLE:.*=//p' "$BUILD/CMakeCache.txt")

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make_packages
    dpkg-deb --extract flipsim_*.deb root
    dpkg-deb --extract python3-flipsim_*.deb root
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    prefix=$BATS_FILE_TMPDIR/root/usr
    ln -s "$prefix/share/flipsim/workloads" workloads
    # shellcheck disable=SC2016 # These are Markdown's backquotes.
    sed -n '/^```c$/,/^```$/{/^```/!p}' "$GUIDE" >example.c
}

assert_example_works() {
    run -0 env LD_LIBRARY_PATH="$prefix/lib" "$1"
    "$FLIPSIM" campaign workloads/mpc565/crc32.elf --samples 1000 --db command.db >/dev/null
    assert_equal "$(rows_of c.db)" "$(rows_of command.db)"
    assert_equal "$output" \
        "$(sqlite3 command.db "SELECT count(*) FROM experiments WHERE outcome = 'VF'") value failures"
}

# assert_python_works PYTHON FOLDER
# The package and its library must come from that folder.
assert_python_works() {
    rm -f python.db
    "$1" - "$2" <<'END'
import sys
from pathlib import Path
import flipsim

result = flipsim.campaign("workloads/mpc565/controller.elf", set={"external_plant": 1},
    loop="control_step", loops=40, environment="motor", samples=200, db="python.db")
assert len(result.experiments()) == 200
loaded = [line.split()[-1] for line in open("/proc/self/maps") if "libflipsim" in line]
assert loaded and all(path.startswith(sys.argv[1]) for path in [flipsim.__file__, *loaded])
assert (Path(flipsim.__file__).parent / "py.typed").exists()
END
    assert_equal "$(rows_of python.db)" "$(campaign_rows workloads/mpc565/controller.elf \
        --set external_plant=1 --loop control_step --loops 40 --environment motor --samples 200)"
}

# pip_in FOLDER COMMAND ARGUMENTS...
# In a new virtual environment, which takes all other packages from the system.
pip_in() {
    [[ -d $1 ]] || "$PYTHON" -m venv --system-site-packages --without-pip "$1"
    "$1/bin/python" -m pip "$2" --quiet --no-index --no-build-isolation --no-cache-dir "${@:3}"
}

@test "the guide's C example builds with pkg-config alone, as C and as C++" {
    export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
    eval "$(grep '^cc example.c' "$GUIDE") -std=c11 -Wall -Wextra -Wpedantic -Werror"
    assert_example_works ./example
    clang -x c++ -fsyntax-only -Wall -Werror -I "$prefix/include" example.c
}

@test "it builds with CMake's package" {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(example C)' \
        'find_package(flipsim 0.1 REQUIRED)' 'add_executable(example example.c)' \
        'target_link_libraries(example flipsim::flipsim)' >CMakeLists.txt
    cmake -B build -DCMAKE_PREFIX_PATH="$prefix" && cmake --build build
    assert_example_works build/example
}

@test "the library has a soname, and exports exactly the functions of its header" {
    local library=$prefix/lib/libflipsim.so
    assert_contains "$(readelf --dynamic "$library")" 'soname: [libflipsim.so.0]'
    assert_equal "$(nm -D --defined-only "$library" | awk '$2 != "A" { print $3 }' | cut -d @ -f 1 | sort)" \
        "$(grep -v '^\(//\|typedef\)' "$prefix/include/flipsim/flipsim.h" |
            grep -oP '\bflipsim_\w+(?=\()' | sort)"
}

@test "the Debian package of the Python module works beside the command's" {
    assert_contains "$(dpkg-deb --field "$BATS_FILE_TMPDIR"/python3-flipsim_*.deb Depends)" \
        'flipsim (= ' python3-pandas
    PYTHONPATH=$prefix/lib/python3/dist-packages assert_python_works "$PYTHON" "$prefix"
}

# Building takes minutes, so one build from the URL serves both.
@test "pip builds a wheel from a git URL, and installs it" {
    git init --quiet repository
    git -C repository --work-tree "$SOURCE_DIR" add --all
    git -C repository -c user.name=test -c user.email=test@localhost commit --quiet -m Test
    pip_in first wheel --no-deps "git+file://$PWD/repository"
    pip_in first install flipsim-*-cp311-abi3-*.whl
    rm -rf repository
    assert_python_works first/bin/python "$PWD/first"
}
