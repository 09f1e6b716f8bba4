// WAV files. On an error these functions stop the program, naming the file.
#ifndef NMF_WAV_H
#define NMF_WAV_H

typedef struct {
    int rate;
    long length;
    float *samples; // from -1 to 1, for free()
} Sound;

// Integers of 8 to 32 bits, or floats. The channels are averaged.
Sound wav_read(const char *path);

// As one channel of floats, so that nothing clips.
void wav_write(const char *path, Sound sound);

#endif
