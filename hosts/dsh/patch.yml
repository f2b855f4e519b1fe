# The row is named like the settings' section, because later versions of DSH look settings up by row.
- insert:
    - id: toolcall-compat
      name: misfit/dsh
