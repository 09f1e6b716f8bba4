#include "emit/split_remarks.h"

#include "plan/kernel.h"
#include "support/diagnostics.h"

static const char *fate_of(const SplitArray *array, bool take_turns)
{
    const char *name = array->transfer->name;
    if (array->reaches.all_move)
        return format("each device gets the part of '%s' that its iterations reach", name);
    if (!array->transfer->is_written)
        return format("each device gets all of '%s'", name);
    if (take_turns)
        return format("all of '%s' goes from one device to the next", name);
    if (array->collides && !array->join)
        return format("the devices take turns, as the host cannot combine their updates of '%s'", name);
    return array->join ? format("each device updates a copy of '%s', and the host combines them", name)
                       : format("each device writes a copy of '%s', and the host merges what has changed", name);
}

void explain_split(const KernelPlan *plan)
{
    const Split *split = plan->split;
    Location where = plan->region.construct->where;
    if (!split || !split->devices)
        return;
    remark_at(where, "the devices share out the values of '%s'", plan->region.written.counter->name);
    if (split->in_turns)
        remark_at(where, "the devices take turns, as %s", split->in_turns);
    EACH (array, split->arrays)
        remark_at(where, "%s", fate_of(&array, split->in_turns));
}
