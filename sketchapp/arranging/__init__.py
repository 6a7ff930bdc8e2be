"""The geometry of Tidy and Arrange: from boxes, links and the sizes of labels to frames, routes and places."""
