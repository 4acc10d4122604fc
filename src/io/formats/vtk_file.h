// One file in VTK's XML formats: https://docs.vtk.org/en/latest/vtk_file_formats/vtkxml_file_format.html
#pragma once

#include "io/formats/vtk_layout.h"
#include "io/writer/track.h"

// Sets the job up to write one such file. `time` is the simulation's time, as text.
void vtk_plan_file(Track *track, Job *job, const VtkLayout *layout, const char *time);
// The string made safe for an XML attribute's value, in the arena.
const char *xml_escaped(Arena *arena, const char *string);
