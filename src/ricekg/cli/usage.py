"""Help and mistakes of usage, worded from the catalogue. Click's own are in English only."""

import click

from ricekg.core.messages import OR, Message, _, joined


class Command(click.Command):
    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        if option := super().get_help_option(ctx):
            option.help = _("Show this message and exit.")
        return option

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_usage(ctx.command_path, " ".join(self.collect_usage_pieces(ctx)), _("Usage:") + " ")

    def format_arguments(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [(one.name.upper(), one.help or "") for one in self.params if isinstance(one, click.Argument)]
        write_section(formatter, _("Arguments"), rows)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [one for one in self.get_params(ctx) if isinstance(one, click.Option)]
        flags = ((one.get_help_record(ctx) or ("",))[0] for one in options)
        explained = (f"{one.help} [{one.envvar}]" if one.envvar else one.help or "" for one in options)
        write_section(formatter, _("Options"), list(zip(flags, explained, strict=True)))


def write_section(formatter: click.HelpFormatter, title: str, rows: list[tuple[str, str]]) -> None:
    if rows:
        with formatter.section(title):
            formatter.write_dl(rows)


def mistake_of(error: click.UsageError) -> Message:
    parameter: click.Parameter | None = getattr(error, "param", None)
    name = "" if parameter is None else parameter.get_error_hint(error.ctx)
    refused = parameter.type if parameter and isinstance(error, click.BadParameter) else None
    cause: object = error.format_message()
    if isinstance(error, click.MissingParameter):
        cause = _("{name} is missing.", name=name)
    elif isinstance(refused, click.Choice):
        cause = _("{name} takes {choices}.", name=name, choices=joined(refused.choices, OR))
    elif refused is click.INT:
        cause = _("{name} takes a whole number.", name=name)
    elif refused is click.FLOAT:
        cause = _("{name} takes a number.", name=name)
    elif isinstance(error, click.NoSuchOption | click.NoSuchCommand):
        unknown = error.option_name if isinstance(error, click.NoSuchOption) else error.command_name
        cause = _("There is no {name}.", name=unknown)
        if error.possibilities:
            near = joined(error.possibilities, OR)
            cause = _("There is no {name}. Did you mean {near}?", name=unknown, near=near)
    command = error.ctx.command_path if error.ctx else "ricekg"
    return Message("usage", "{cause} See `{command} --help`.", cause=cause, command=command)
