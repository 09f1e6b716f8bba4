#include "wav.h"

#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/whole_file.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { INTEGERS = 1, FLOATS = 3, EXTENSIBLE = 0xfffe, RIFF_HEADER = 12, CHUNK_HEADER = 8 };

static uint64_t little_endian(const unsigned char *bytes, size_t count)
{
    uint64_t value = 0;
    while (count--)
        value = value << 8 | bytes[count];
    return value;
}

static const unsigned char *find_chunk(const unsigned char *file, size_t size, const char *name, size_t *length,
                                       const char *path)
{
    for (size_t at = RIFF_HEADER; at + CHUNK_HEADER <= size; at += CHUNK_HEADER + *length + *length % 2) {
        size_t left = size - at - CHUNK_HEADER;
        *length = little_endian(file + at + 4, 4);
        if (*length == UINT32_MAX) // It was written to a pipe.
            *length = left;
        if (*length > left)
            fail("%s: the file is cut short, by %zu bytes", path, *length - left);
        if (memcmp(file + at, name, 4) == 0)
            return file + at + CHUNK_HEADER;
    }
    fail("%s: there is no '%s' chunk", path, name);
}

static double decode(const unsigned char *bytes, size_t width, unsigned format)
{
    union {
        uint64_t bits;
        int64_t integer;
        double wide;
        float narrow;
    } sample = {little_endian(bytes, width)};
    if (format == FLOATS)
        return width == sizeof(float) ? sample.narrow : sample.wide;
    sample.bits = (width == 1 ? sample.bits ^ 0x80 : sample.bits) << (64 - 8 * width);
    return (double)sample.integer * 0x1p-63;
}

Sound wav_read(const char *path)
{
    size_t size = 0;
    unsigned char *file = read_whole_file(path, &size);
    if (size < RIFF_HEADER || memcmp(file, "RIFF", 4) != 0 || memcmp(file + 8, "WAVE", 4) != 0)
        fail("%s: this is not a WAV file", path);
    size_t length = 0;
    const unsigned char *about = find_chunk(file, size, "fmt ", &length, path);
    if (length < 16)
        fail("%s: the format chunk is too short", path);
    unsigned format = little_endian(about, 2);
    if (format == EXTENSIBLE && length >= 26)
        format = little_endian(about + 24, 2);
    size_t channels = little_endian(about + 2, 2);
    size_t width = (little_endian(about + 14, 2) + 7) / 8;
    uint64_t rate = little_endian(about + 4, 4);
    if (format == FLOATS ? width != 4 && width != 8 : format != INTEGERS || width < 1 || width > 4)
        fail("%s: the encoding is number %u, of %zu bits; save it as PCM or as floats", path, format, 8 * width);
    const unsigned char *data = find_chunk(file, size, "data", &length, path);
    if (channels == 0 || length < channels * width || rate == 0 || rate > INT32_MAX / 4)
        fail("%s: there is no sound in it", path);

    Sound sound = {(int)rate, (long)(length / (channels * width)), NULL};
    sound.samples = allocate(sound.length, sizeof(float));
    for (long i = 0; i < sound.length; i++) {
        double sum = 0;
        for (size_t channel = 0; channel < channels; channel++, data += width)
            sum += decode(data, width, format);
        if (!(fabs(sum) < 1e10))
            fail("%s: sample %ld is %g", path, i + 1, sum);
        sound.samples[i] = (float)(sum / (double)channels);
    }
    free(file);
    return sound;
}

void wav_write(const char *path, Sound sound)
{
    struct {
        char riff[4];
        uint32_t size;
        char wave_and_format[8];
        uint32_t format_size;
        uint16_t format, channels;
        uint32_t rate, bytes_a_second;
        uint16_t width, bits;
        char data[4];
        uint32_t data_size;
    } header = {"RIFF", 0, "WAVEfmt ", 16, FLOATS, 1, sound.rate, 4 * sound.rate, 4, 32, "data", 4 * sound.length};
    _Static_assert(sizeof header == 44 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file's layout");
    if (sound.length > (long)(UINT32_MAX - sizeof header) / 4)
        fail("cannot write %s: the sound is too long for a WAV file", path);
    header.size = sizeof header - CHUNK_HEADER + header.data_size;
    Output output;
    output_open(&output, path);
    fwrite(&header, sizeof header, 1, output.stream);
    fwrite(sound.samples, sizeof(float), sound.length, output.stream);
    output_close(&output);
}
