LABORATORY = "/jimothy/laboratory/"
ADOPT = "Adopt this trial"


def tries(reader, **figures):
    return reader.get(LABORATORY).submit("Run the trial", **figures)
