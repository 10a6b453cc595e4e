"""Each format turns a title and sheets into files, as (path within the folder, content)."""

from svmqp.exercises.formats import latex, markdown, moodle, notebook

FORMATS = {
    "latex": latex.files,
    "markdown": markdown.files,
    "notebook": notebook.files,
    "moodle": moodle.files,
}
