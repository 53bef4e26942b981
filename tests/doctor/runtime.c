/* A HIP runtime that sees no GPU. The environment gives its version, and how it misbehaves. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int hipRuntimeGetVersion(int *version) {
    *version = atoi(getenv("STAND_IN_VERSION"));
    return 0;
}

static int does(const char *misdeed) {
    const char *list = getenv("STAND_IN_MISDEEDS");
    return list && strstr(list, misdeed);
}

int hipGetDeviceCount(int *count) {
    do {
        if (does("chatter")) fputs("\xff last words", stderr);
        if (does("forever")) fputs("\n", stderr), usleep(1000);
    } while (does("forever"));
    if (does("abort")) abort();
    if (does("exit")) exit(0);
    if (does("farewell")) atexit(abort);
    if (does("hang")) pause();
    *count = 0;
    return 100;
}

const char *hipGetErrorString(int status) {
    (void)status;
    return "no ROCm-capable device is detected";
}
