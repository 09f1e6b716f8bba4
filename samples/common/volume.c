#include "volume.h"

#include "allocate.h"
#include "fail.h"
#include "table_cell.h"
#include "text_file.h"
#include "whole_file.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    size_t bytes;
    enum { UNSIGNED, SIGNED, REAL } kind;
} ElementType;

typedef struct {
    Volume volume;
    const ElementType *type;
    bool is_big_endian;
    long skipped; // at the start of a separate data file; -1 if its data are the last bytes
} Header;

static const ElementType *read_type(TextFile *file)
{
    static const ElementType types[] = {
        {"MET_UCHAR", 1, UNSIGNED}, {"MET_CHAR", 1, SIGNED}, {"MET_USHORT", 2, UNSIGNED}, {"MET_SHORT", 2, SIGNED},
        {"MET_UINT", 4, UNSIGNED},  {"MET_INT", 4, SIGNED},  {"MET_FLOAT", 4, REAL},      {"MET_DOUBLE", 8, REAL}};
    const char *name = text_word(file, "the type");
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcasecmp(name, types[i].name) == 0)
            return &types[i];
    text_fail(file, "'%s' is no type of 8 to 32 bits, nor MET_DOUBLE", cell_excerpt(name));
}

static bool read_truth(TextFile *file)
{
    return strchr("Tt1", *text_word(file, "True or False")) != NULL;
}

static float read_spacing(TextFile *file)
{
    double spacing = text_real(file, "a spacing");
    if (spacing < 1e-6 || spacing > 1e6)
        text_fail(file, "a spacing must be from 1e-6 to 1e6 mm, not %g", spacing);
    return (float)spacing;
}

static void read_field(TextFile *file, const char *key, Header *header)
{
    Volume *v = &header->volume;
    if (strcasecmp(key, "NDims") == 0) {
        text_integer(file, "NDims", 3, 3);
    } else if (strcasecmp(key, "ElementNumberOfChannels") == 0) {
        text_integer(file, "the number of channels", 1, 1);
    } else if (strcasecmp(key, "HeaderSize") == 0) {
        header->skipped = text_integer(file, "HeaderSize", -1, INT_MAX);
    } else if (strcasecmp(key, "DimSize") == 0) {
        v->nx = (int)text_integer(file, "a side", 2, INT_MAX / 4);
        v->ny = (int)text_integer(file, "a side", 2, INT_MAX / 2 / v->nx);
        v->nz = (int)text_integer(file, "a side", 2, INT_MAX / v->nx / v->ny);
    } else if (strcasecmp(key, "ElementSpacing") == 0 || (strcasecmp(key, "ElementSize") == 0 && v->dx == 0)) {
        v->dx = read_spacing(file);
        v->dy = read_spacing(file);
        v->dz = read_spacing(file);
    } else if (strcasecmp(key, "ElementType") == 0) {
        header->type = read_type(file);
    } else if (strcasecmp(key, "BinaryDataByteOrderMSB") == 0 || strcasecmp(key, "ElementByteOrderMSB") == 0) {
        header->is_big_endian = read_truth(file);
    } else if ((strcasecmp(key, "CompressedData") == 0 && read_truth(file)) ||
               (strcasecmp(key, "BinaryData") == 0 && !read_truth(file))) {
        text_fail(file, "save the volume as binary data, without compression");
    }
}

static float decode(const unsigned char *bytes, const Header *header)
{
    size_t count = header->type->bytes;
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } element = {0};
    for (size_t i = 0; i < count; i++)
        element.bits = element.bits << 8 | bytes[header->is_big_endian ? i : count - 1 - i];
    if (header->type->kind == REAL)
        return count == sizeof(float) ? element.narrow : (float)element.wide;
    int64_t range = (int64_t)1 << 8 * count;
    int64_t value = (int64_t)element.bits;
    return (float)(header->type->kind == SIGNED && value >= range / 2 ? value - range : value);
}

static Volume with_values(const Header *header, const unsigned char *data, size_t size, const char *path)
{
    Volume v = header->volume;
    size_t count = (size_t)v.nx * v.ny * v.nz;
    size_t needed = count * header->type->bytes;
    size_t skipped = header->skipped >= 0 ? (size_t)header->skipped : size > needed ? size - needed : 0;
    if (size != skipped + needed)
        fail("%s: there are %zu bytes of data, and DimSize and ElementType call for %zu", path, size, skipped + needed);
    if (v.dx == 0)
        v.dx = v.dy = v.dz = 1;
    v.values = allocate(count, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        v.values[i] = decode(data + skipped + i * header->type->bytes, header);
        if (!isfinite(v.values[i]))
            fail("%s: voxel %zu is not a finite number", path, i + 1);
    }
    return v;
}

// A relative name starts from the header's folder.
static Volume from_data_file(const Header *header, const char *header_path, const char *name)
{
    const char *slash = *name == '/' ? NULL : strrchr(header_path, '/');
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - header_path) : 0, header_path, name);
    size_t size = 0;
    unsigned char *data = read_whole_file(path, &size);
    Volume volume = with_values(header, data, size, path);
    free(data);
    return volume;
}

Volume volume_read(const char *path)
{
    static const char last_key[] = "ElementDataFile";
    size_t size = 0;
    char *bytes = (char *)read_whole_file(path, &size);
    const char *last = memmem(bytes, size, last_key, strlen(last_key));
    if (!last)
        fail("%s: this is not a MetaImage file: it has no %s", path, last_key);
    const char *line_end = memchr(last, '\n', bytes + size - last);
    size_t length = line_end ? (size_t)(line_end + 1 - bytes) : size;
    TextFile file = text_adopt(memcpy(allocate(length, 1), bytes, length), length, path, "#");
    file.separators = " \t=";
    Header header = {0};
    for (const char *key = ""; strcmp(key, last_key) != 0; read_field(&file, key, &header)) {
        text_need_line(&file, last_key);
        key = text_word(&file, "a key");
    }
    if (!header.type || !header.volume.nx || !text_has_word(&file))
        text_fail(&file, "DimSize and ElementType must come before %s and its value", last_key);
    for (char *end = file.rest + strlen(file.rest); end[-1] == ' ';)
        *--end = '\0';
    Volume volume = strcasecmp(file.rest, "LOCAL") == 0
                        ? with_values(&header, (unsigned char *)bytes + length, size - length, path)
                        : from_data_file(&header, path, file.rest);
    text_close(&file);
    free(bytes);
    return volume;
}

Volume volume_phantom(int side)
{
    // Each adds to what lies under it.
    static const struct {
        Vector centre, radii;
        float units;
    } parts[] = {{{0, 0, 0}, {66, 80, 84}, 2000},      {{0, 0, 0}, {58, 72, 76}, -960},
                 {{-24, -45, 5}, {16, 14, 13}, -1000}, {{24, -45, 5}, {16, 14, 13}, -1000},
                 {{0, -66, -22}, {10, 24, 17}, 700},   {{0, -35, -48}, {30, 20, 9}, 1100},
                 {{-22, 38, 36}, {12, 14, 12}, 1200},  {{30, 40, -12}, {9, 12, 22}, 900}};
    float spacing = 200.0F / (float)side;
    Volume v = {side, side, side, spacing, spacing, spacing, allocate((size_t)side * side * side, sizeof(float))};
    float *voxel = v.values;
    for (int z = 0; z < side; z++)
        for (int y = 0; y < side; y++, voxel += side) {
            for (int x = 0; x < side; x++)
                voxel[x] = -1000;
            for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
                Vector centre = in_voxels(v, parts[i].centre);
                Vector radii = scaled(1 / spacing, parts[i].radii);
                float dy = ((float)y - centre.y) / radii.y;
                float dz = ((float)z - centre.z) / radii.z;
                float half_chord = dy * dy + dz * dz < 1 ? radii.x * sqrtf(1 - dy * dy - dz * dz) : -1;
                for (int x = 0; x < side && half_chord > 0; x++)
                    voxel[x] += parts[i].units * clamped(half_chord - fabsf((float)x - centre.x) + 0.5F, 0, 1);
            }
        }
    return v;
}
