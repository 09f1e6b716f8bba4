#include "grey.h"

#include "image_codecs.h"
#include "random.h"

#include <string.h>

Image grey_read(const char *path)
{
    Image image = image_read(path);
    if (image.channels == 1 && !image.wide_pixels)
        return image;
    Image grey = image_new(path, image.width, image.height, 1);
    for (size_t i = 0, at = 0; i < (size_t)image.width * image.height; i++, at += image.channels) {
        double luma = 0.299 * sample_at(&image, at) + 0.587 * sample_at(&image, at + image.channels / 2) +
                      0.114 * sample_at(&image, at + image.channels - 1);
        grey.pixels[i] = (unsigned char)lround(luma * UINT8_MAX / white_of(&image));
    }
    image_free(&image);
    return grey;
}

// With a soft edge, so that its place is finer than a pixel.
static void add_disc(Image *image, double x, double y, double radius, int shade)
{
    int last_x = (int)fmin(x + radius + 1, image->width - 1);
    int last_y = (int)fmin(y + radius + 1, image->height - 1);
    for (int row = (int)fmax(y - radius, 0); row <= last_y; row++)
        for (int column = (int)fmax(x - radius, 0); column <= last_x; column++) {
            double square = (column - x) * (column - x) + (row - y) * (row - y);
            double cover = 0.5 + (radius * radius - square) / (2 * radius);
            unsigned char *pixel = &image->pixels[(size_t)row * image->width + column];
            if (cover > 0)
                *pixel = (unsigned char)(cover >= 1 ? shade : *pixel + cover * (shade - *pixel) + 0.5);
        }
}

Image grey_discs(int side, Distortion *distort, const void *context, double scale)
{
    enum { PIXELS_A_DISC = 150 };
    Image image = image_new("the built-in image", side, side, 1);
    memset(image.pixels, 128, (size_t)side * side);
    for (long disc = 0; disc < (long)side * side / PIXELS_A_DISC; disc++) {
        double x = side * (random_uniform(0, disc) - 0.5);
        double y = side * (random_uniform(1, disc) - 0.5);
        if (distort)
            distort(context, &x, &y);
        double radius = scale * (3 + 12 * pow(random_uniform(2, disc), 3));
        add_disc(&image, x + (side - 1) / 2.0, y + (side - 1) / 2.0, radius, random_below(3, disc, 256));
    }
    return image;
}
