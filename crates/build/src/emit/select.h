#ifndef HALFSHADE_MODULE_V1
#define HALFSHADE_MODULE_V1
typedef struct halfshade_module {
    const char* variant;
    const uint32_t* code;
    size_t size; /* in bytes */
    /* Vulkan's names for what a device must have, with spaces between them. Of "a|b", one will do. */
    const char* needs;
    /* Variants of one family do the same work through the same bindings. */
    int family;
} halfshade_module;

/* Whether a list with spaces between its words has the word that starts at `word`. */
static inline int halfshade_has_word(const char* list, const char* word)
{
    while (*list) {
        const char* rest = word;
        while (*rest && *rest != ' ' && *rest != '|' && *rest == *list) rest++, list++;
        if (rest != word && (!*rest || *rest == ' ' || *rest == '|') && (!*list || *list == ' ')) return 1;
        while (*list && *list++ != ' ') {}
    }
    return 0;
}

/* How many needs a module has, or -1 if `features` lacks one. */
static inline int halfshade_rank(const char* needs, const char* features)
{
    int rank = 0;
    for (; *needs; rank++) {
        int met = 0;
        char end = '|';
        while (end == '|') {
            met |= halfshade_has_word(features, needs);
            while (*needs && *needs != ' ' && *needs != '|') needs++;
            end = *needs;
            needs += end != 0;
        }
        if (!met) return -1;
    }
    return rank;
}

/* Of the family of the variant named `like`, or of the first if that is NULL: the module that uses the most of
   `features` and needs nothing else, and among equals the last. NULL if there is none. */
static inline const halfshade_module* halfshade_select(const halfshade_module* modules, size_t count,
                                                       const char* like, const char* features)
{
    const halfshade_module* best = NULL;
    int family = like ? -1 : modules[0].family, best_rank = 0;
    size_t i;
    for (i = 0; like && i < count; i++) {
        if (halfshade_has_word(like, modules[i].variant)) family = modules[i].family;
    }
    for (i = 0; i < count; i++) {
        int rank = halfshade_rank(modules[i].needs, features);
        if (modules[i].family == family && rank >= best_rank) best = &modules[i], best_rank = rank;
    }
    return best;
}
#endif
