from django.core.validators import BaseValidator, MaxValueValidator, MinValueValidator


def between(lowest: int, highest: int) -> list[BaseValidator]:
    return [MinValueValidator(lowest), MaxValueValidator(highest)]
