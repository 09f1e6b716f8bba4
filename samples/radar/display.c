#include "display.h"

#include "../common/draw.h"

#include <stdbool.h>
#include <stdio.h>

enum { WIDTH = 1280, HEIGHT = 1024, CENTRE = HEIGHT / 2, RADIUS = CENTRE - 28, RINGS = 5, MOST_LISTED = 70 };

double speed_of(Detection detection, Scan scan, Units units)
{
    return units.metres_a_second *
           (detection.doppler < scan.pulses / 2 ? detection.doppler : detection.doppler - scan.pulses);
}

static Image draw_graticule(double kilometres)
{
    const Colour dim = {60, 80, 120};
    Image layer = canvas_new(WIDTH, HEIGHT, (Colour){4, 8, 14});
    char text[32];
    for (int ring = 1; ring <= RINGS; ring++) {
        draw_circle(&layer, CENTRE, CENTRE, (double)RADIUS * ring / RINGS, dim);
        snprintf(text, sizeof text, "%.3g km", kilometres * ring / RINGS);
        draw_text(&layer, CENTRE + 4, CENTRE - RADIUS * ring / RINGS + 4, text, dim);
    }
    for (int degrees = 0; degrees < 360; degrees += 30) {
        double east = sin(degrees * M_PI / 180);
        double north = cos(degrees * M_PI / 180);
        draw_line(&layer, CENTRE, CENTRE, CENTRE + RADIUS * east, CENTRE - RADIUS * north, dim);
        snprintf(text, sizeof text, "%03d", degrees);
        draw_text(&layer, CENTRE - 9 + (int)((RADIUS + 15) * east), CENTRE - 4 - (int)((RADIUS + 15) * north), text,
                  dim);
    }
    return layer;
}

static Image draw_symbols(Scan scan, Units units, const Detection *detections, int count)
{
    Image layer = canvas_new(WIDTH, HEIGHT, BLACK);
    char text[80];
    for (int i = 0; i < count; i++) {
        Detection d = detections[i];
        double speed = speed_of(d, scan, units);
        Colour colour = speed > 0 ? (Colour){255, 110, 80} : (Colour){110, 200, 255};
        double radius = (double)RADIUS * d.range / ranges_of(scan);
        double x = CENTRE + radius * sin(2 * M_PI * d.beam / scan.beams);
        double y = CENTRE - radius * cos(2 * M_PI * d.beam / scan.beams);
        for (int thickness = 0; thickness < 3; thickness++)
            draw_circle(&layer, x, y, 11 + thickness, colour);
        if (i >= MOST_LISTED)
            continue;
        snprintf(text, sizeof text, "%d", i + 1);
        draw_text(&layer, (int)x + 16, (int)y - 4, text, colour);
        snprintf(text, sizeof text, "%d:  %05.1f deg  %.1f km  %+.0f m/s", i + 1, 360.0 * d.beam / scan.beams,
                 units.kilometres * d.range, speed);
        draw_text(&layer, HEIGHT + 24, 20 + 14 * i, text, colour);
    }
    return layer;
}

// Each pixel looks up its beam and range. The video glows less the longer ago the beam passed.
static void compose(int beams, int ranges, const float *video, Image symbols, Image screen)
{
    double decibels = 0;
#pragma gpu parallel
    for (int i = 0; i < beams * ranges; i++)
        decibels += 10 * log10f(video[i] + 1);
    float noise_floor = (float)(decibels / beams / ranges);
#pragma gpu parallel
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            float turn = atan2f((float)(CENTRE - x), (float)(y - CENTRE)) / (float)(2 * M_PI) + 0.5F;
            int range = (int)(hypotf((float)(x - CENTRE), (float)(y - CENTRE)) * (float)ranges / RADIUS + 0.5F);
            float glow = 0;
            if (range < ranges) {
                float echo =
                    10 * log10f(video[(int)(turn * (float)beams + 0.5F) % beams * ranges + range] + 1) - noise_floor;
                glow = fminf(fmaxf(echo / 16 + 0.2F, 0), 1) * (0.5F + 0.5F * turn);
            }
            int at = 3 * (y * WIDTH + x);
            bool has_symbol = symbols.pixels[at] != 0;
            for (int channel = 0; channel < 3; channel++) {
                float lit = fminf((float)screen.pixels[at + channel] + glow * (channel == 1 ? 255.0F : 70.0F), 255);
                screen.pixels[at + channel] = has_symbol ? symbols.pixels[at + channel] : (unsigned char)lit;
            }
        }
}

Image draw_display(Scan scan, Units units, const float *video, const Detection *detections, int count)
{
    Image screen = draw_graticule(units.kilometres * ranges_of(scan));
    Image symbols = draw_symbols(scan, units, detections, count);
    compose(scan.beams, ranges_of(scan), video, symbols, screen);
    image_free(&symbols);
    return screen;
}
