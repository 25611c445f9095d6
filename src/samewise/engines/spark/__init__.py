"""The same stages on a Spark cluster: Spark moves the rows, and the local code works on them."""
