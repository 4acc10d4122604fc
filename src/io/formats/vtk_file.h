// One file in VTK's XML formats: https://docs.vtk.org/en/latest/vtk_file_formats/vtkxml_file_format.html
#pragma once

#include "io/formats/vtk_layout.h"
#include "io/writer/track.h"

// Gives the job its plan and its encoder. `time` is spelt already.
void vtk_plan_file(Track *track, Job *job, const VtkLayout *layout, const char *time);
// For an attribute's value.
const char *xml_escaped(Arena *arena, const char *string);
